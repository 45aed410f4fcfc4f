# A repository's short life, with a conflict. The index goes at the end, since it holds inode numbers.
export GIT_{AUTHOR,COMMITTER}_{NAME=Tester,EMAIL=tester@example.org,DATE='1000000000 +0000'}
git init -q -b main --template= tree && cd tree || exit
cp ../text . && git add . && git commit -m first
git checkout -b side && cp ../edited text && git mv a c && git commit -am second
git checkout main && sed -i s/software/programs/ text && git commit -am third
git merge side || git commit -am merged
git log --graph --stat -M --all
git blame -s text
git fsck
rm .git/index
